kvplan_test(config kvplan_config)
