#!/usr/bin/env bash
# usage: ranks_test.sh PROGRAM
# Runs three ranks on this machine, which talk through shared memory alone.
set -euo pipefail

program=$1
as_root=()
[[ $EUID != 0 ]] || as_root=(--allow-run-as-root)

on_three_ranks() {
  timeout 120 mpirun "${as_root[@]}" -n 3 --host localhost:3 --map-by :OVERSUBSCRIBE --bind-to none \
    --mca pml ob1 --mca btl self,sm --mca mpi_yield_when_idle 1 "$program" --gtest_brief=1 "$@" </dev/null 2>&1
}

on_three_ranks

# A rank that dies can tell nobody, so it is mpirun that ends the others.
status=0
output=$(on_three_ranks --gtest_also_run_disabled_tests --gtest_filter='*one_is_killed') || status=$?
echo "$output"
[[ $status != 0 && $status != 124 && $output == *"rank 2"*"signal 9"* ]]
