# Fails a job if a build's speech is worse than its baseline's. A job that extends this one fills
# the two folders in its `before_script`. docs/ci.md has an example.
.earbench-gate:
  image: python:3.12
  variables:
    EARBENCH_CHECKOUT: tools/earbench
    EARBENCH_REFERENCES: speech
    EARBENCH_BEFORE: before
    EARBENCH_AFTER: after
    EARBENCH_POLICY: ""
  script:
    - pip install --quiet "$(realpath "$EARBENCH_CHECKOUT")[media]"
    - >-
      earbench gate ${EARBENCH_POLICY:+--policy "$EARBENCH_POLICY"}
      --junit earbench-gate.xml --markdown earbench-gate.md
      -- "$EARBENCH_REFERENCES" "$EARBENCH_BEFORE" "$EARBENCH_AFTER"
  artifacts:
    when: always
    paths: [earbench-gate.md]
    reports:
      junit: earbench-gate.xml
