" ONNX's text syntax, and the dump of a binary model.
if exists('b:current_syntax')
  finish
endif
let b:current_syntax = 'onnx'

syntax match onnxOperator /\<\h[[:alnum:]_.]*\ze\s\=[<(]/
syntax match onnxType /\<\%(b\=float\w*\|double\|u\=int\d\+\|bool\|string\|complex\d\+\)\>/
syntax match onnxKeyword /^\s*\zs\%(model\|opset\|graph\|function\|attribute\|input\|output\|\%(sparse \)\=initializer\)\ze [^=(]/
syntax match onnxNumber /\<\d\+\%(\.\d*\)\=\%([eE][+-]\=\d\+\)\=/
syntax region onnxString start=/"/ skip=/\\./ end=/"/
syntax match onnxComment /#.*/

highlight default link onnxOperator Function
highlight default link onnxType Type
highlight default link onnxKeyword Keyword
highlight default link onnxNumber Number
highlight default link onnxString String
highlight default link onnxComment Comment
