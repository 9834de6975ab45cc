-- Types a bug into a buffer, takes the fix that is offered, and sees the diagnostic go. Nothing is saved.
-- Arguments: the set-up to load, the file, the number of the line to replace, and the lines to type there.
local setup, file, number = arg[1], arg[2], tonumber(arg[3])

---@param what string
---@param holds fun(): boolean
local function await(what, holds)
  assert(vim.wait(120000, holds, 20), "timed out waiting for " .. what)
end

vim.cmd("filetype on")
dofile(setup)
vim.cmd.edit(file)
await("the server", function()
  local client = vim.lsp.get_clients({ bufnr = 0 })[1]
  return client ~= nil and client.initialized == true
end)

vim.api.nvim_win_set_cursor(0, { number, 0 })
vim.o.paste = true
vim.api.nvim_feedkeys("cc" .. arg[4] .. "\27", "nx", false)
await("the diagnostic", function() return #vim.diagnostic.get(0) == 1 end)
local found = vim.diagnostic.get(0)[1]
print(("found: %s on line %d"):format(found.code, found.lnum + 1))

vim.api.nvim_win_set_cursor(0, { found.lnum + 1, found.col })
vim.lsp.buf.code_action({ apply = true, filter = function(action) return action.isPreferred end })
await("the fix", function() return #vim.diagnostic.get(0) == 0 end)
print("\n" .. table.concat(vim.api.nvim_buf_get_lines(0, 0, -1, true), "\n"))
vim.cmd("qall!")
