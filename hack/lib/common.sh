# shellcheck shell=bash
# What the scripts in hack/ share. They keep to bash 3.2, which macOS ships.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
tools=${INFRAGATE_TOOLS:-$root/.tools}
export PATH=$tools/venv/bin:$tools/bin:$PATH

note() { printf '%s\n' "$*" >&2; }

fail() {
  note "${0##*/}: $*"
  exit 1
}

have() { command -v "$1" >/dev/null; }

need() {
  local tool
  for tool; do have "$tool" || fail "$tool is not on PATH: run hack/tools $tool"; done
}

# Ends the script's background jobs. What they hold is thrown away, so they get no time to save it.
stop_jobs() {
  local job
  for job in $(jobs -p); do kill -KILL "$job" && wait "$job" || :; done 2>/dev/null
}

# Sets $work to a new folder. However the script ends, the folder and the background jobs go with it.
make_work_folder() {
  work=$(mktemp -d "${TMPDIR:-/tmp}/infragate.XXXXXX")
  trap 'trap "" INT TERM HUP; stop_jobs; rm -rf "$work"' EXIT
  trap 'exit 130' INT
  trap 'exit 143' TERM HUP PIPE
}

# await PID COMMAND...: repeats the command until it succeeds. Fails if the process ends first, or after three minutes.
await() {
  local pid=$1 deadline=$((SECONDS + 180))
  shift
  until "$@" >/dev/null 2>&1; do
    kill -0 "$pid" 2>/dev/null && ((SECONDS < deadline)) || return 1
    sleep 0.2
  done
}

# fail_with_log FILE MESSAGE
fail_with_log() {
  tail -n 20 "$1" >&2
  fail "$2"
}
