# shellcheck shell=bash
# Plays the steps of an example and checks what their comments expect (see examples/README.md). Needs common.sh.

bold='' green='' yellow='' red='' plain=''
if [[ -t 1 && -z ${NO_COLOR:-} ]]; then
  bold=$'\e[1m' green=$'\e[32m' yellow=$'\e[33m' red=$'\e[31m' plain=$'\e[0m'
fi

# play_story FOLDER
play_story() {
  local step
  printf '\n%s\n' "$bold${1#"$root"/}$plain"
  for step in "$1"/[0-9][0-9]-*.yaml; do play_step; done
}

play_step() {
  local verb refused warned outcome=admitted
  read -ra verb <<<"$(comments verb | grep . || echo apply)"
  refused=$(comments refused) warned=$(comments warned)
  kubectl "${verb[@]}" --filename "$step" >/dev/null 2>"${work:?}/answer" || outcome=refused

  if [[ -n $refused ]]; then
    [[ $outcome == refused ]] || unexpected "was admitted"
    grep -v '^Warning: ' "$work/answer" | show_findings "$red" refused "$refused"
  elif [[ $outcome == refused ]]; then
    unexpected "was refused"
  elif [[ -n $warned ]]; then
    grep '^Warning: ' "$work/answer" | show_findings "$yellow" warned "$warned"
  elif grep -Eq '^# (defaulted|removed): ' "$step"; then
    show_changes
  elif grep -q '^# admitted' "$step"; then
    show_title "$green" admitted
  fi
}

# The values of the step's comments `# NAME: value`.
comments() { tr -d '\r' <"$step" | sed -n "s/^# $1: //p"; }

unexpected() { fail_with_log "$work/answer" "${step#"$root"/} $1"; }

# show_title COLOUR OUTCOME
show_title() { printf '  %s%-9s%s %s\n' "$1" "$2" "$plain" "$(sed -n '1s/^# //p' "$step")"; }

indent() { sed 's/ *$//; s/^/            /'; }

# show_findings COLOUR OUTCOME RULES: the lines of standard input that those rules wrote, without kubectl's preamble.
show_findings() {
  local answer rule
  answer=$(sed -E 's/^(Warning:|[*-]|.* denied the request:|The .*" is invalid:) //')
  show_title "$1" "$2"
  for rule in $3; do
    grep -F "[$rule]" <<<"$answer" | fold -s -w 104 | indent || unexpected "was not $2 by $rule"
  done
}

show_changes() {
  kubectl create --dry-run=client --validate=false --filename "$step" --output json | flatten >"$work/sent"
  kubectl get --filename "$step" --output json | flatten >"$work/stored"
  show_title "$green" defaulted
  show_fields removed - "$work/sent" "$work/stored"
  show_fields defaulted + "$work/stored" "$work/sent"
}

flatten() { awk -f "$root/hack/lib/flatten.awk"; }

# show_fields COMMENT SIGN FILE OTHER_FILE: the lines that only the first file has, and that start as such a comment says.
show_fields() {
  local start fields
  grep -vxFf "$4" "$3" >"$work/changed" || :
  while read -r start; do
    fields=$(START=$start awk -v sign="$2" 'index($0, ENVIRON["START"]) == 1 { print sign, $0 }' "$work/changed")
    [[ -n $fields ]] || fail_with_log "$work/changed" "${step#"$root"/} has not $1 $start"
    sed -E 's/^(.{101}).{4,}/\1.../' <<<"$fields" | indent
  done < <(comments "$1")
}
