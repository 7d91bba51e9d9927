"""The solvers and the simulator. They read rules and know no game by name."""
