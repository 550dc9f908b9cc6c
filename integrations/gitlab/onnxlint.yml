# A GitLab job that lints ONNX models and, in a merge request, fails on a breaking change. See docs/ci.md.
#
#   ONNXLINT_PACKAGE            the path or URL of the wheel, or a git+ URL; not needed if the image has onnxlint
#   ONNXLINT_PATHS              models and folders, one a line (default: .)
#   ONNXLINT_ARGUMENTS          further arguments of `onnxlint check`, one a line
#   ONNXLINT_DIFF_ARGUMENTS     the same for `onnxlint diff`
#   ONNXLINT_NEW_FINDINGS_ONLY  true: findings that the target branch has too do not fail a merge request

onnxlint:
  stage: test
  image: python:3.12
  # Code Quality compares a merge request's report with the one of its target branch.
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
    - if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH
  # pip keeps what it builds from a git+ URL under the commit that the URL names, so one key serves all revisions.
  # It looks there only for a requirement that has a name.
  cache:
    key: onnxlint
    paths: [.onnxlint-cache/wheels]
    when: always
  before_script:
    - |
      case ${ONNXLINT_PACKAGE:-} in
        git+*) python3 -I -m pip install --quiet --cache-dir .onnxlint-cache "onnxlint @ $ONNXLINT_PACKAGE" ;;
        */* | *.whl) python3 -I -m pip install --quiet -- "$ONNXLINT_PACKAGE" ;;
        ?*) echo "ONNXLINT_PACKAGE must be a path or a URL: onnxlint is on no package index"; exit 2 ;;
        *) command -v onnxlint || { echo "set ONNXLINT_PACKAGE to the path or URL of the wheel"; exit 2; } ;;
      esac
    - |
      base=${CI_MERGE_REQUEST_TARGET_BRANCH_SHA:-${CI_MERGE_REQUEST_DIFF_BASE_SHA:-}}
      if [ -n "$base" ]; then
        git cat-file -e "$base" || git fetch --quiet --depth=1 origin "$base"
        if git grep --quiet filter=lfs "$base" -- '*.gitattributes'; then
          command -v git-lfs || { apt-get update -qq && apt-get install -qq git-lfs; }
          git lfs fetch origin "$base"
        fi
      fi
  script:
    - |
      (
        # Variables are split at line ends only, and their patterns are not expanded.
        set -f
        IFS=$(printf '\r\n\r')
        linted=0 compared=0 gate=
        case ${ONNXLINT_NEW_FINDINGS_ONLY:-false} in
          true) gate=--check ;;
          false) ;;
          *) echo "ONNXLINT_NEW_FINDINGS_ONLY must be true or false"; exit 2 ;;
        esac
        onnxlint check ${ONNXLINT_ARGUMENTS:-} --report gitlab=onnxlint-quality.json \
          --report junit=onnxlint-junit.xml -- ${ONNXLINT_PATHS:-.} || linted=$?
        if [ -n "$base" ]; then
          # Code Quality needs all findings, so `check` runs even where `diff --check` gives the verdict.
          if [ -n "$gate" ] && [ $linted = 1 ]; then linted=0; fi
          onnxlint diff $gate ${gate:+${ONNXLINT_ARGUMENTS:-}} ${ONNXLINT_DIFF_ARGUMENTS:-} --base "$base" \
            --report markdown=onnxlint-diff.md -- ${ONNXLINT_PATHS:-.} || compared=$?
        fi
        exit $((linted > compared ? linted : compared))
      )
  artifacts:
    when: always
    paths: [onnxlint-diff.md]
    reports:
      codequality: onnxlint-quality.json
      junit: onnxlint-junit.xml
