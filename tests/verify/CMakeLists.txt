# The emulator comes first, so that its launchers are the ones that are linked.
kvplan_test(verify kvplan_kernels_sanitized kvplan_cli test_cli)
