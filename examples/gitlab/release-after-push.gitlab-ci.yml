# Deploys only a tree that passed, with no merge train: what landed is reviewed again, as it landed.
# Scope AR_PUBLIC_KEY to the environment "production".
# PLACEHOLDER: replace YOUR-ORG and COMMIT-SHA with your copy of the tool, on this GitLab, and a full commit id.
include:
  - component: $CI_SERVER_FQDN/YOUR-ORG/adversarial-review/review@COMMIT-SHA
    inputs:
      tool-repository: $CI_SERVER_URL/YOUR-ORG/adversarial-review.git
      tool-ref: COMMIT-SHA
      gates-setup: [npm ci] # what your gates need: dependencies, scanners
      diff-ref: $PUSHED
      rules:
        - if: $CI_PIPELINE_SOURCE == "merge_request_event"
        - if: $CI_PIPELINE_SOURCE == "push" && $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH
          variables:
            PUSHED: $CI_COMMIT_BEFORE_SHA...$CI_COMMIT_SHA

deploy:
  extends: .adversarial-review-tool
  stage: deploy
  environment: production
  # The run, and nothing that a gate job uploaded. Add the other jobs that a deploy waits for.
  needs: [adversarial-review]
  rules:
    - if: $CI_PIPELINE_SOURCE == "push" && $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH
  script:
    - adversarial_review verify --strict --key="$AR_PUBLIC_KEY" --commit="$CI_COMMIT_SHA" --base="origin/$CI_DEFAULT_BRANCH"
    - echo "Put your deploy here."
