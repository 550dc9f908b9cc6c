autocmd BufNewFile,BufRead *.onnxtxt,*.onnxtext,*.onnxdump setlocal filetype=onnx
