#!/usr/bin/env bash
# Unpacks the artifacts of a GitLab job, and of its parallel copies, into a folder.
# Unlike `needs`, this sets no variables and leaves the project's folder alone.
# Usage: gitlab-artifacts.sh PIPELINE JOB FOLDER. PIPELINE is an id, or "merged" for the last pipeline of the merge
# request that brought in this commit.
set -euo pipefail
pipeline="$1" job="$2" folder="$3"

refuse() {
  echo "$1" >&2
  exit 2
}

token="${GITLAB_TOKEN:-}"
[[ -n "$token" ]] || refuse "Listing a pipeline's jobs needs a token with the read_api scope. Set GITLAB_TOKEN, scoped to this job's environment."

# curl keeps a bearer token, unlike a header of GitLab's own, from the storage server that it is redirected to.
get() {
  curl --silent --show-error --fail --location --retry 3 --max-time 300 --oauth2-bearer "$token" \
    "$CI_API_V4_URL/projects/$CI_PROJECT_ID/$1"
}

# Prints an expression over `reply`, the JSON on stdin. Node's images have no jq.
pick() {
  node --print "const reply = JSON.parse(fs.readFileSync(0)); $1" "${@:2}"
}

if [[ "$pipeline" == merged ]]; then
  request="$(get "repository/commits/$CI_COMMIT_SHA/merge_requests" | pick 'reply.find(({ state }) => state === "merged")?.iid ?? ""')"
  [[ -n "$request" ]] || refuse "No merge request brought in this commit. Review the push instead."
  pipeline="$(get "merge_requests/$request" | pick 'reply.head_pipeline?.id ?? ""')"
  [[ -n "$pipeline" ]] || refuse "Merge request $request has no pipeline. Review the push instead."
fi

ids=()
for ((page = 1; ; page++)); do
  jobs="$(get "pipelines/$pipeline/jobs?per_page=100&page=$page")"
  [[ "$(pick reply.length <<<"$jobs")" != 0 ]] || break
  found="$(pick 'reply.filter((job) => job.artifacts_file && job.name.split(" ")[0] === process.argv[1]).map(({ id }) => id).join(" ")' "$job" <<<"$jobs")"
  for id in $found; do ids+=("$id"); done
done
((${#ids[@]})) || refuse "Pipeline $pipeline has no artifacts of the job $job. Run that job again."

scratch="$(mktemp -d)"
trap 'rm -rf "$scratch"' EXIT
mkdir -p "$folder"
for id in "${ids[@]}"; do
  get "jobs/$id/artifacts" >"$scratch/artifacts.zip"
  unzip -q -o "$scratch/artifacts.zip" -d "$folder"
  # The next archive could otherwise write through a link that this one made.
  find "$folder" -type l -delete
done
