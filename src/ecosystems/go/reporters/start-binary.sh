# Starts a test binary for `go test -exec`, with the log that Go keeps for its cache.
# The testing package writes that log out only after the last test.
logs=$1 binary=$2
shift 2
exec "$binary" "-test.testlogfile=$logs/$$" "$@"
