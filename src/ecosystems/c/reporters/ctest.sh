# Runs CTest, and keeps its logs, which may lie outside the checkout and which its next run would overwrite.

build=. previous=
for word; do
  case $word in
    -N | --show-only* | --print-labels | --version | --help*) exec ctest "$@" ;;
    --test-dir=*) build=${word#*=} ;;
  esac
  [ "$previous" = --test-dir ] && build=$word
  previous=$word
done
kept=$(mktemp -d "$folder/ctest.XXXXXX") || exec ctest "$@"
: >"$kept/began"

# CTest's log has the output of each program, so GoogleTest's own reports would count its cases twice.
case $GTEST_OUTPUT in "xml:$folder"/*) unset GTEST_OUTPUT ;; esac
case $TEST_PREMATURE_EXIT_FILE in "$folder"/*) unset TEST_PREMATURE_EXIT_FILE ;; esac
VOUCH_REPORTING=1 ctest "$@"
status=$?

for log in "$build"/Testing/Temporary/LastTest*.log; do
  [ -f "$log" ] && ! [ "$kept/began" -nt "$log" ] && cp -p "$log" "$kept"
done
(CDPATH= cd "$build" && pwd -P) >"$kept/folder" 2>/dev/null
exit $status
