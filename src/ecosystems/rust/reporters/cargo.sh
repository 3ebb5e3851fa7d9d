# Has `cargo test`, and no other command, start its binaries and rustdoc through the scripts beside this one.
# `$test_verbs` has the names of that command, and `$runner_variables` the variables that choose a runner.

verb=
for word; do
  case $word in
    --) break ;;
    --config*) exec cargo "$@" ;;
    [-+]*) ;;
    *) verb=${verb:-$word} ;;
  esac
done
case " $test_verbs " in *" $verb "*) ;; *) exec cargo "$@" ;; esac

# Cargo takes one runner and one rustdoc. Where the user has chosen either, the console is read.
for name in VOUCH_REPORTING RUSTDOC CARGO_BUILD_RUSTDOC $runner_variables; do
  eval "[ -z \"\$$name\" ]" || exec cargo "$@"
done

# Cargo splits a runner's path at spaces, so it is found through the PATH.
for name in $runner_variables; do export "$name=vouch-cargo-runner"; done
PATH=$PATH:$folder/rust RUSTDOC=$folder/rust/vouch-rustdoc exec cargo "$@"
