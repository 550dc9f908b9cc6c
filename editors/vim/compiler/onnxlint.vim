" After `:compiler onnxlint`, `:make PATH...` fills the quickfix list with findings.
if exists('current_compiler')
  finish
endif
let current_compiler = 'onnxlint'

" This file also works alone. With the plugin, a second report says at which node of a binary model each finding is.
let s:report = exists('g:loaded_onnxlint') ? ' --report ' . shellescape('json=' . onnxlint#report_file()) : ''
execute 'CompilerSet makeprg=' . escape('onnxlint check --format concise' . s:report, ' \|"')
CompilerSet errorformat=%f:%l:%c:\ %t%*[a-z]:\ %m,%-Gonnxlint:\ read\ the\ configuration\ %.%#
