# Both the CI/CD component and the plain include: GitLab gives inputs to either. See references/ci-gitlab.md.
spec:
  inputs:
    tool-repository:
      description: The git address of your copy of adversarial-review.
    tool-ref:
      description: The full id of the commit to build the tool from.
    risk:
      description: NORMAL, SENSITIVE or CRITICAL. Empty leaves it to the policy.
      default: ""
    dev-providers:
      description: The model families that wrote the change, separated by commas, or none.
      default: ""
    trajectory:
      description: The path of the authoring agent's log, in ATIF, from the last job's project folder.
      default: ""
    evidence:
      description: The folder of a bundle of observations of the reviewed commit, from the last job's project folder.
      default: ""
    product:
      description: What the reviewers are told the product is.
      default: ""
    gates:
      description: Lines of name=command, required beside the policy's gates.
      default: ""
    diff-ref:
      description: The range to review, with variables expanded. Empty is the pipeline's commit against the target branch.
      default: ""
    fail-on:
      description: With fail, BLOCKED passes with a warning. With blocked, only PASS passes.
      default: blocked
      options: [blocked, fail]
    publish:
      description: Posts the summary and the line comments. Without GITLAB_TOKEN it is a dry run.
      type: boolean
      default: true
    parallel:
      description: How many jobs share the gates.
      type: number
      default: 2
    gates-image:
      description: The gate jobs' image. It needs bash, git, Node 20.19 or later, and what your gates use.
      default: node:22
    gates-setup:
      description: Commands that each gate job runs first, such as npm ci.
      type: array
      default: []
    review-image:
      description: The last job's image. It needs bash, git, Node 20.19 or later, curl and unzip.
      default: node:22
    inherit-artifacts:
      description: >-
        With false, the last job downloads the gate records through the API, which needs GITLAB_TOKEN.
        With true it needs no token, but a gate job can set variables in it, and so reach the keys.
      type: boolean
      default: false
    environment:
      description: The environment that the secret variables are scoped to. Only the last job has it.
      default: adversarial-review
    stage:
      description: The stage of all the jobs.
      default: test
    rules:
      description: When the jobs run. A rule must not set when, except to never.
      type: array
      default:
        - if: $CI_PIPELINE_SOURCE == "merge_request_event"
---
.adversarial-review-tool:
  image: $[[ inputs.review-image ]]
  # A default before_script, cache or service would bring the change's code into the job that holds the keys.
  inherit:
    default: [tags]
  variables:
    GIT_DEPTH: "0"
    REVIEW_TOOL_REPOSITORY: $[[ inputs.tool-repository ]]
    REVIEW_TOOL_REF: $[[ inputs.tool-ref ]]
  before_script:
    # Outside the project's folder, so that no file or npm setting of the change reaches the build.
    - |
      review_project="$PWD"
      review_tool="$(mktemp -d)"
      if ! (cd "$review_tool" && git init --quiet &&
        git fetch --quiet --depth 1 -- "$REVIEW_TOOL_REPOSITORY" "$REVIEW_TOOL_REF" &&
        git checkout --quiet FETCH_HEAD && node scripts/ready.mjs); then
        echo "VERDICT: ERROR. The tool could not be built. Check tool-repository, tool-ref and the image's Node version."
        exit 3
      fi
      adversarial_review() { node "$review_tool/dist/adversarial-review.js" "$@"; }

.adversarial-review-job:
  extends: .adversarial-review-tool
  stage: $[[ inputs.stage ]]
  rules: $[[ inputs.rules ]]
  variables:
    REVIEW_RISK: $[[ inputs.risk ]]
    REVIEW_RANGE: $[[ inputs.diff-ref ]]
    REVIEW_GATES: { value: "$[[ inputs.gates ]]", expand: false }

.adversarial-review-setup:
  script: $[[ inputs.gates-setup ]]

adversarial-review-gates:
  extends: .adversarial-review-job
  image: $[[ inputs.gates-image ]]
  needs: []
  parallel: $[[ inputs.parallel ]]
  script:
    - |
      for name in AR_SIGNING_KEY AR_API_KEY OPENROUTER_API_KEY GITLAB_TOKEN; do
        if [ -n "${!name:-}" ]; then
          echo "This job runs the change's code, and can read $name. Scope that variable to the environment $[[ inputs.environment ]]."
          exit 3
        fi
      done
    - !reference [.adversarial-review-setup, script]
    - |
      cd "$review_project"
      code=0
      adversarial_review ci gates --risk="$REVIEW_RISK" --gates="$REVIEW_GATES" --range="$REVIEW_RANGE" \
        --part="${CI_NODE_INDEX:-1}/${CI_NODE_TOTAL:-1}" --out=.adversarial-review-gates || code=$?
      # A gate that could not run is in the records, and blocks there. With fail-on: fail it must not fail this job.
      if [ "$code" = 2 ] && [ $[[ inputs.fail-on ]] = fail ]; then code=0; fi
      exit "$code"
  artifacts:
    when: always
    expire_in: 1 week
    paths: [.adversarial-review-gates/]

# GitLab tells a job nothing of how those before it ended, so there are two, and exactly one of them runs.
.adversarial-review-verdict:
  extends: .adversarial-review-job
  needs:
    - job: adversarial-review-gates
      artifacts: $[[ inputs.inherit-artifacts ]]
  environment: { name: "$[[ inputs.environment ]]", action: prepare }
  variables:
    GIT_STRATEGY: empty
    REVIEW_DEV_PROVIDERS: $[[ inputs.dev-providers ]]
    REVIEW_TRAJECTORY: $[[ inputs.trajectory ]]
    REVIEW_EVIDENCE: $[[ inputs.evidence ]]
    REVIEW_PRODUCT: { value: "$[[ inputs.product ]]", expand: false }
  script:
    # Artifacts are unpacked over the project's folder, .git included. So the job takes its own clone.
    - |
      clone="$(mktemp -d)"
      cd "$clone"
      if ! (git clone --quiet --no-checkout "$CI_REPOSITORY_URL" . &&
        git fetch --quiet origin "$CI_COMMIT_SHA" && git checkout --quiet --detach "$CI_COMMIT_SHA"); then
        echo "VERDICT: ERROR. The repository could not be cloned."
        exit 3
      fi
      find "$review_project" -path "$review_project/.adversarial-review*" -type l -delete
      rm -rf "$review_project/.adversarial-review-reports"
    - |
      records="$review_project/.adversarial-review-gates"
      if ! $[[ inputs.inherit-artifacts ]]; then
        records="$(mktemp -d)"
        bash "$review_tool/scripts/gitlab-artifacts.sh" "$CI_PIPELINE_ID" adversarial-review-gates "$records" ||
          echo "The gate records could not be downloaded, so the gates block."
        records="$records/.adversarial-review-gates"
      fi
    - |
      flags=(--risk="$REVIEW_RISK" --dev-providers="$REVIEW_DEV_PROVIDERS" --product="$REVIEW_PRODUCT" --gates="$REVIEW_GATES")
      flags+=(--gate-records="$records" --gate-jobs="$REVIEW_GATE_JOBS" --fail-on=$[[ inputs.fail-on ]])
      # The review runs in the clone, and artifacts arrive in the project's folder.
      in_project() { case "$1" in "" | /*) printf %s "$1" ;; *) printf %s "$review_project/$1" ;; esac; }
      flags+=(--trajectory="$(in_project "$REVIEW_TRAJECTORY")" --evidence="$(in_project "$REVIEW_EVIDENCE")")
      if $[[ inputs.publish ]]; then flags+=(--publish); fi
      export AR_RUN_DIR="$review_project/.adversarial-review"
      adversarial_review ci review "${flags[@]}" --reports="$review_project/.adversarial-review-reports" -- "$REVIEW_RANGE"
  cache:
    # One history for each merge request, and one for each push.
    key: adversarial-review-$CI_MERGE_REQUEST_IID-$CI_COMMIT_BEFORE_SHA
    # Otherwise a job that a Maintainer starts has a cache of its own, without the open findings.
    unprotect: true
    when: always
    paths: [.adversarial-review/]
  artifacts:
    when: always
    expire_in: 90 days
    expose_as: Adversarial review
    paths: [.adversarial-review-reports/, .adversarial-review/]
    reports:
      codequality: .adversarial-review-reports/codequality.json
      junit: .adversarial-review-reports/junit.xml

adversarial-review:
  extends: .adversarial-review-verdict
  when: on_success
  variables:
    REVIEW_GATE_JOBS: success

adversarial-review-after-failure:
  extends: .adversarial-review-verdict
  when: on_failure
  variables:
    REVIEW_GATE_JOBS: failure
