#!/usr/bin/env bash
# Grades a class as a Slurm job array, and then writes the summary in one more job.
#
#   scripts/grade-on-slurm.sh SHARDS CLASS --kata ID --out DIR [more options of `kata grade`]
#
# Every node must see `kata`, Rust, CLASS and DIR at the same paths.
# Set SBATCH_PARTITION, SBATCH_ACCOUNT and the like to steer the jobs.
set -euo pipefail

case "${1:-}" in
--share) exec kata grade "${@:3}" --shard "$SLURM_ARRAY_TASK_ID/$2" ;;
--summary) exec kata grade "${@:2}" ;;
esac
if [[ ! "${1:-}" =~ ^[1-9][0-9]*$ || $# -lt 2 ]]; then
    echo "usage: $0 SHARDS CLASS --kata ID --out DIR [options of kata grade]" >&2
    exit 2
fi

# The count is passed on, since Slurm's own counts only the tasks of one submission.
shares=$(sbatch --parsable --job-name=kata-grade --array="1-$1" "$0" --share "$@")
# After any end: the summary grades whatever a failed task left undone.
summary=$(sbatch --parsable --job-name=kata-summary --dependency="afterany:${shares%%;*}" "$0" --summary "${@:2}")
echo "The summary will be in slurm-${summary%%;*}.out"
