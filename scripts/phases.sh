# For other scripts to source.

# phase NAME COMMAND...: runs the command, and says how long it took.
phase() {
  local name=$1 start=$SECONDS status=0
  shift
  "$@" || status=$?
  printf '== %s: %d min %02d s\n' "$name" $(((SECONDS - start) / 60)) $(((SECONDS - start) % 60)) >&2
  return $status
}
