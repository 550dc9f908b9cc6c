-- For Neovim 0.11 and later: `vim.lsp.enable("onnxlint")`.

-- The server's dump follows the model as it changes, and knows the project's plugins and sizes.
local function refresh_dump(client, buffer)
  if not vim.b[buffer].onnxlint_dump then
    return
  end
  client:request("workspace/textDocumentContent", { uri = vim.uri_from_bufnr(buffer) }, function(_, content)
    if not content or not vim.api.nvim_buf_is_loaded(buffer) then
      return
    end
    local lines = vim.split(content.text, "\n", { trimempty = true })
    if not vim.deep_equal(lines, vim.api.nvim_buf_get_lines(buffer, 0, -1, false)) then
      vim.fn["onnxlint#show_lines"](buffer, lines)
    end
  end, buffer)
end

return {
  cmd = { "onnxlint", "server" },
  filetypes = { "onnx", "python", "toml" },
  root_markers = { ".onnxlint.toml", "pyproject.toml", ".git" },
  init_options = { dumps = "inPlace" },
  on_attach = refresh_dump,
  handlers = {
    ["workspace/textDocumentContent/refresh"] = function(_, params, context)
      refresh_dump(vim.lsp.get_client_by_id(context.client_id), vim.uri_to_bufnr(params.uri))
      return vim.NIL
    end,
  },
}
