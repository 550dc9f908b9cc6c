" After `:compiler onnxlint`, `:make PATH...` fills the quickfix list with findings.
if exists('current_compiler')
  finish
endif
let current_compiler = 'onnxlint'

CompilerSet makeprg=onnxlint\ check\ --format\ concise
CompilerSet errorformat=%f:%l:%c:\ %t%*[a-z]:\ %m,%-Gonnxlint:\ read\ the\ configuration\ %.%#
