# Turns kubectl's indented JSON into one line for each value, with paths as infragate writes them:
#   metadata.labels[example.com/team]: "shop"
{
  sub(/^ +/, "")
  sub(/,$/, "")
}

/^[]}]$/ {
  depth--
  next
}

{
  value = $0
  if (depth == 0) {
    step = ""
  } else if (is_list[depth]) {
    step = "[" items[depth]++ "]"
  } else {
    end = index($0, "\": ")
    key = substr($0, 2, end - 2)
    value = substr($0, end + 3)
    step = key ~ /[.\/]/ ? "[" key "]" : (depth > 1 ? "." : "") key
  }
  path = paths[depth] step
}

value == "{" || value == "[" {
  paths[++depth] = path
  is_list[depth] = value == "["
  items[depth] = 0
  next
}

{ print path ": " value }
