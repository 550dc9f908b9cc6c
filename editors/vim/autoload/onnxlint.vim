let s:report = tempname()

function! onnxlint#report_file() abort
  return s:report
endfunction

" The lines of `dump --format listing`. A file that is no model has comments that say why.
function! s:listing(model) abort
  let output = system('onnxlint dump --isolated --format=listing -- ' . shellescape(a:model))
  if v:shell_error
    return map(split(output, "\n"), {_, line -> {'text': '# ' . line}})
  endif
  return json_decode(output).lines
endfunction

function! onnxlint#show_lines(buffer, lines) abort
  call setbufvar(a:buffer, '&modifiable', 1)
  call setbufvar(a:buffer, '&readonly', 0)
  " Otherwise the lines of the quickfix list would move down with each that is added.
  lockmarks call setbufline(a:buffer, 1, a:lines)
  silent lockmarks call deletebufline(a:buffer, len(a:lines) + 1, '$')
  call setbufvar(a:buffer, '&modified', 0)
  call setbufvar(a:buffer, '&readonly', 1)
  call setbufvar(a:buffer, '&modifiable', 0)
endfunction

function! onnxlint#read_dump(model) abort
  " Even `:write!` must not put the text in the place of the model.
  augroup onnxlint_dump
    autocmd! * <buffer>
    autocmd BufWriteCmd,FileWriteCmd,FileAppendCmd <buffer> echoerr 'This is a view of the model; use `onnxlint dump` to save it'
  augroup END
  let b:onnxlint_dump = 1
  setlocal noswapfile noundofile nomodeline
  call onnxlint#show_lines(bufnr('%'), map(s:listing(a:model), {_, line -> line.text}))
  setlocal filetype=onnx
endfunction

" The number, from 1, of the line with the innermost part that holds each offset. One sweep serves them all.
function! s:lines_at(listing, offsets) abort
  let parts = []
  for number in range(len(a:listing))
    let parts += map(copy(get(a:listing[number], 'bytes', [])), {_, part -> [part[0], part[0] + part[1], number + 1]})
  endfor
  call sort(parts, {one, other -> one[0] - other[0]})
  let [found, begun, next] = [{}, [], 0]
  for offset in sort(copy(a:offsets), 'n')
    while next < len(parts) && parts[next][0] <= offset
      call add(begun, parts[next])
      let next += 1
    endwhile
    while !empty(begun) && begun[-1][0] != offset && begun[-1][1] <= offset
      call remove(begun, -1)
    endwhile
    let found[offset] = empty(begun) ? 1 : begun[-1][2]
  endfor
  return map(copy(a:offsets), {_, offset -> found[offset]})
endfunction

" Where the findings of one file are in its dump, but for those that are shown in Python or have a line already.
function! s:places(file) abort
  let findings = filter(copy(a:file.findings),
        \ {_, each -> !has_key(each.location, 'line') && !get(get(each, 'source', {}), 'in_workspace')})
  if empty(findings) || a:file.path !~# '\.onnx$'
    return []
  endif
  let listing = s:listing(a:file.path)
  let numbers = s:lines_at(listing, map(findings, {_, each -> get(each.location, 'byte_offset', -1)}))
  return map(numbers, {_, number -> {'lnum': number, 'col': match(listing[number - 1].text, '\S') + 1}})
endfunction

" In the `concise` format, the column of a finding in a binary model is its number.
function! onnxlint#place_findings(get_list, set_list) abort
  if !filereadable(s:report)
    return
  endif
  let files = json_decode(join(readfile(s:report))).files
  call delete(s:report)
  let places = {}
  for file in files
    let places[simplify(fnamemodify(file.path, ':p'))] = s:places(file)
  endfor
  let entries = a:get_list()
  for entry in filter(copy(entries), {_, each -> each.valid && each.bufnr})
    call extend(entry, get(get(places, simplify(fnamemodify(bufname(entry.bufnr), ':p')), []), entry.col - 1, {}))
  endfor
  call a:set_list([], 'r', {'items': entries})
endfunction
