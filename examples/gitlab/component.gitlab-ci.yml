# The safe layout: the change's code runs only in jobs that hold no secrets.
# Scope the variables OPENROUTER_API_KEY, AR_SIGNING_KEY and GITLAB_TOKEN to the environment "adversarial-review".
# PLACEHOLDER: replace YOUR-ORG and COMMIT-SHA with your copy of the tool, on this GitLab, and a full commit id.
include:
  - component: $CI_SERVER_FQDN/YOUR-ORG/adversarial-review/review@COMMIT-SHA
    inputs:
      tool-repository: $CI_SERVER_URL/YOUR-ORG/adversarial-review.git
      tool-ref: COMMIT-SHA
      parallel: 3
      gates-setup: [npm ci] # what your gates need: dependencies, scanners
