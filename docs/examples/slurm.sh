#!/usr/bin/env bash
# Runs a tournament as a Slurm job array, and merges the shards once all have finished.
#
#   slurm.sh SHARDS OUT SOURCE [OPTIONS OF dealer tournament...]
#
# OUT and SOURCE must be on a file system that the nodes share. The results arrive in OUT/results.
# Set CPUS for the cores of each task, and sbatch's own SBATCH_* variables for the rest.
set -euo pipefail
if (($# < 3)); then
  echo "usage: $0 SHARDS OUT SOURCE [OPTIONS...]" >&2
  exit 2
fi
shards=$1 out=$2
shift 2
dealer=$(command -v dealer)
"$dealer" tournament "$@" --dry-run

# The seed and the submissions are the organiser's alone. Anyone on a node can read a command line.
umask 077
mkdir -p "$out"
[[ -s $out/seed ]] || od -An -N16 -tx1 /dev/urandom | tr -d ' \n' >"$out/seed"

# A requeued task finds its shard's folder, and goes on where it stopped.
array=$(sbatch --parsable --array="1-$shards" --requeue --cpus-per-task="${CPUS:-1}" \
  --job-name=dealer --output="$out/shard-%a.log" --open-mode=append <<EOF
#!/usr/bin/env bash
exec $(printf '%q ' "$dealer" tournament "$@") --seed-file $(printf '%q' "$out/seed") \\
  --shard "\$SLURM_ARRAY_TASK_ID/$shards" --out $(printf '%q' "$out")/shard-"\$SLURM_ARRAY_TASK_ID"
EOF
)
merge=$(sbatch --parsable --dependency="afterany:${array%%;*}" --job-name=dealer-merge \
  --output="$out/merge.log" <<EOF
#!/usr/bin/env bash
exec $(printf '%q ' "$dealer" merge) $(printf '%q' "$out")/shard-*/ --out $(printf '%q' "$out/results")
EOF
)
echo "Submitted the array $array and the merge $merge; the standings will be in $out/merge.log."
