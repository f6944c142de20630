kvplan_test(sources kvplan_sources)
