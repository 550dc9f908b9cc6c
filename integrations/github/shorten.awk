# Prints a Markdown report in at most `room` bytes. It is cut only between blocks, so that no picture, table or folded
# part stays open and swallows what follows.

BEGIN { remark = "**The rest does not fit here**; the job's log has it.\n" }

{
  lines[NR] = $0
  size += length($0) + 1
  if (/^```/ && !/^```+[^`]+`/) in_fence = !in_fence
  if (/^<details>/) in_details = 1
  if (/^<\/details>/) in_details = 0
  if ($0 == "" && !in_fence && !in_details && size + length(remark) <= room) last = NR
}

END {
  if (size <= room) last = NR
  for (number = 1; number <= last; number++) print lines[number]
  if (size > room) printf "%s", remark
}
