# For .gitlab-ci.yml. The job's image must have gclens on its PATH.
gclens:
  script:
    - gclens run -o - -o gclens.xml -- make check
  artifacts:
    when: always
    reports:
      junit: gclens.xml
