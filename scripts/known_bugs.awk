# Turns the headers of corpus files into a Markdown table for each pass, under their totals.

function stated(label) {
  if (!((file, label) in header)) {
    printf "%s: no '// %s:' line\n", file, label > "/dev/stderr"
    exit 1
  }
  return header[file, label]
}

function cell(text) {
  gsub(/\|/, "\\|", text)
  return text
}

function report_link(    url, number) {
  if (!((file, "upstream") in header))
    return ""
  url = number = header[file, "upstream"]
  sub(/.*\//, "", number)
  return "[#" number "](" url ")"
}

function add_row(    pass, name, verdict) {
  pass = stated("signature")
  sub(/\|.*/, "", pass)
  name = file
  gsub(/^[^-]*-|\.mlir$/, "", name)
  verdict = stated("verdict")
  sub(/\|/, " or ", verdict)
  if (!(pass in rows) && !(pass in is_core))
    passes[++pass_count] = pass
  rows[pass] = rows[pass] sprintf("| [%s](../%s) | %s | %s | %s | %s | %s |\n", name, file, verdict,
    cell(stated("likely cause")), stated("confirm"), stated("found by"), report_link())
  if (stated("found by") != "generator")
    return
  generated++
  in_core += pass in is_core
  confirmed += verdict == "miscompile" && stated("confirm") == "confirmed"
}

FNR == 1 { files[++file_count] = FILENAME }

match($0, /^\/\/ [a-z ]+: /) {
  label = substr($0, 4, RLENGTH - 5)
  if (!((FILENAME, label) in header))
    header[FILENAME, label] = substr($0, RLENGTH + 1)
}

END {
  pass_count = split("mem2reg sroa affine-scalrep", passes)
  for (i = 1; i <= pass_count; i++)
    is_core[passes[i]] = 1
  for (i = 1; i <= file_count; i++) {
    file = files[i]
    add_row()
  }
  printf "\nThere are %d causes, and the generators found %d of them. Of those, %d are in mem2reg, sroa or\n",
    file_count, generated, in_core
  printf "affine-scalrep, and %d are miscompiles confirmed natively.\n", confirmed
  for (i = 1; i <= pass_count; i++) {
    printf "\n### %s\n\n", passes[i]
    print "| case | verdict | faulty condition | `confirm` | found by | upstream |"
    printf "| --- | --- | --- | --- | --- | --- |\n%s", rows[passes[i]]
  }
}
