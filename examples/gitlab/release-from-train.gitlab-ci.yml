# Deploys only a tree that passed. With a merge train, or fast-forward merges, the tree that lands was reviewed.
# Otherwise a squash onto a base that has moved is another tree and is refused: see release-after-push.gitlab-ci.yml.
# Scope AR_PUBLIC_KEY, and a GITLAB_TOKEN with the read_api scope, to the environment "production".
# PLACEHOLDER: replace YOUR-ORG and COMMIT-SHA with your copy of the tool, on this GitLab, and a full commit id.
include:
  - component: $CI_SERVER_FQDN/YOUR-ORG/adversarial-review/review@COMMIT-SHA
    inputs:
      tool-repository: $CI_SERVER_URL/YOUR-ORG/adversarial-review.git
      tool-ref: COMMIT-SHA
      gates-setup: [npm ci] # what your gates need: dependencies, scanners

deploy:
  extends: .adversarial-review-tool
  stage: deploy
  environment: production
  dependencies: []
  rules:
    - if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH
  script:
    - saved="$(mktemp -d)"
    - bash "$review_tool/scripts/gitlab-artifacts.sh" merged adversarial-review "$saved"
    - export AR_RUN_DIR="$saved/.adversarial-review"
    - adversarial_review verify --strict --key="$AR_PUBLIC_KEY" --commit="$CI_COMMIT_SHA" --base="origin/$CI_DEFAULT_BRANCH"
    - echo "Put your deploy here."
