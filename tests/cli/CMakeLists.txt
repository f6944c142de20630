kvplan_test(cli test_cli)
