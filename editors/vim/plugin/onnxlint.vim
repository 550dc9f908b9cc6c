" Opens a binary model as its dump, and points the findings of `:make` at their lines there.
if exists('g:loaded_onnxlint')
  finish
endif
let g:loaded_onnxlint = 1

augroup onnxlint
  autocmd!
  autocmd BufReadCmd *.onnx nested call onnxlint#read_dump(expand('<afile>:p'))
  autocmd QuickFixCmdPost make call onnxlint#place_findings(function('getqflist'), function('setqflist'))
  autocmd QuickFixCmdPost lmake call onnxlint#place_findings(function('getloclist', [0]), function('setloclist', [0]))
augroup END
