# Reads `slotsmith --help`, then each command's help after a line "@command NAME". See manual.sh.

NR == 1 { purpose = $0; sub(/^slotsmith /, "", purpose); sub(/\.$/, "", purpose) }
/^@command / { name[++commands] = $2; next }
!commands && sub(/^Exit status: /, "") { statuses = $0; next }
!commands { if (statuses != "") statuses = statuses " " $0; next }
sub(/^usage: slotsmith /, "") { usage[commands] = $0; next }

# An option is "  --name VALUE help". A switch has no value, and so two spaces after its name.
/^  --/ {
  at = commands SUBSEP (++options[commands])
  option[at] = $1
  rest = substr($0, length($1) + 4)
  value[at] = rest ~ /^[^ ]/ ? $2 : ""
  help[at] = trim(substr(rest, length(value[at]) + 1))
  next
}
options[commands] { help[at] = trim(help[at] " " trim($0)); next }
NF { summary[commands] = trim(summary[commands] " " $0) }

function trim(text) { gsub(/^ +| +$/, "", text); return text }

# Puts a backslash before each of the characters.
function escape(text, characters,    out, i, each) {
  for (i = 1; i <= length(text); i++) {
    each = substr(text, i, 1)
    out = out (index(characters, each) ? "\\" : "") each
  }
  return out
}

# The words that an option takes, between spaces; empty when they are not a fixed set.
function choices(at,    words) {
  words = value[at] ~ /^[a-z]+\|/ ? value[at] : option[at] == "--profile" ? help[at] : ""
  sub(/.*: /, "", words)
  gsub(/\||, /, " ", words)
  return words
}

function takes_path(at) { return value[at] ~ /FILE|DIR|TOOL|SCRIPT|PATH/ }

function roff(text) {
  text = escape(text, "-\\")
  gsub(/'/, "\\(aq", text)
  return "\\&" text
}

function print_man(    c, o, at) {
  print ".TH SLOTSMITH 1 \"\" \"" version "\" \"User Commands\""
  print ".SH NAME\nslotsmith \\- " purpose
  print ".SH SYNOPSIS\n.B slotsmith\n.I COMMAND\n[options]\n.br\n.B slotsmith\n\\-\\-help | \\-\\-version"
  print ".SH DESCRIPTION\nslotsmith generates programs, runs the passes on them, and interprets each before and after."
  print "It reports a crash, a hang, invalid IR or a miscompile, and reduces each to a few ops."
  print ".SH COMMANDS"
  for (c = 1; c <= commands; c++) {
    print ".SS " roff(trim(usage[c])) "\n" roff(summary[c])
    for (o = 1; o <= options[c]; o++) {
      at = c SUBSEP o
      if (option[at] != "--help")
        print ".TP\n\\fB" roff(option[at]) "\\fR \\fI" roff(value[at]) "\\fR\n" roff(help[at])
    }
  }
  print ".SH EXIT STATUS\n" roff(statuses)
  print ".SH FILES\n.TP\n.I PREFIX/share/doc/slotsmith\nThe full manual."
  print ".TP\n.I PREFIX/share/slotsmith/corpus\nPrograms with known verdicts."
  print ".SH SEE ALSO\n.BR mlir\\-opt (1)"
}

function print_bash(    c, o, at, names, words) {
  for (c = 1; c <= commands; c++)
    names = names name[c] " "
  print "# bash completion for " version "."
  print "_slotsmith() {"
  print "  local current=${COMP_WORDS[COMP_CWORD]} previous=${COMP_WORDS[COMP_CWORD - 1]} words="
  print "  # bash splits --name=value into three words."
  print "  [[ $previous != = ]] || previous=${COMP_WORDS[COMP_CWORD - 2]}"
  print "  [[ $current != = ]] || current="
  print "  case $COMP_CWORD:${COMP_WORDS[1]}:$previous:$current in"
  print "  1:*) words='" names "help --help --version' ;;"
  print "  2:help:*) words='" names "' ;;"
  for (c = 1; c <= commands; c++) {
    words = ""
    for (o = 1; o <= options[c]; o++) {
      at = c SUBSEP o
      words = words " " option[at]
      if (choices(at) != "")
        print "  *:" name[c] ":" option[at] ":*) words='" choices(at) "' ;;"
    }
    print "  *:" name[c] ":*:-*) words='" trim(words) "' ;;"
  }
  print "  esac"
  print "  mapfile -t COMPREPLY < <(compgen -W \"$words\" -- \"$current\")"
  print "}"
  print "complete -o default -F _slotsmith slotsmith"
}

function zsh_quote(text) { gsub(/'/, "'\"'\"'", text); return "'" text "'" }

function zsh_option(at,    action) {
  if (value[at] == "")
    return option[at] "[" escape(help[at], "[]\\") "]"
  action = choices(at) != "" ? "(" choices(at) ")" : takes_path(at) ? "_files" : " "
  return "*" option[at] "=[" escape(help[at], "[]\\") "]:" escape(value[at], ":") ":" action
}

function print_zsh(    c, o) {
  print "#compdef slotsmith\nlocal -a subcommands=("
  for (c = 1; c <= commands; c++)
    print "  " zsh_quote(name[c] ":" summary[c])
  print ")\nif ((CURRENT == 2)); then\n  _describe command subcommands\n  return\nfi"
  print "shift words\n((CURRENT--))\ncase $words[1] in\nhelp) _describe command subcommands ;;"
  for (c = 1; c <= commands; c++) {
    print name[c] ") _arguments \\"
    for (o = 1; o <= options[c]; o++)
      print "  " zsh_quote(zsh_option(c SUBSEP o)) " \\"
    print "  '*:file:_files' ;;"
  }
  print "esac"
}

END {
  if (format == "man") print_man()
  else if (format == "bash") print_bash()
  else print_zsh()
}
