kvplan_test(core kvplan_core)
