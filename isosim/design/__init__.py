"""Design keys, and the interfaces that a machine and a workload implement."""
