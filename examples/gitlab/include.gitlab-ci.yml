# The same jobs as a plain include, which works on any GitLab. Copy templates/review.yml to ci/adversarial-review.yml.
# Scope the variables OPENROUTER_API_KEY, AR_SIGNING_KEY and GITLAB_TOKEN to the environment "adversarial-review".
# PLACEHOLDER: replace YOUR-HOST, YOUR-ORG and COMMIT-SHA with your copy of the tool and a full commit id.
include:
  - local: ci/adversarial-review.yml
    inputs:
      tool-repository: https://YOUR-HOST/YOUR-ORG/adversarial-review.git
      tool-ref: COMMIT-SHA
      gates-setup: [npm ci] # what your gates need: dependencies, scanners
