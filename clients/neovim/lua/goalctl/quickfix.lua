-- The unmet criteria keep a quickfix list of their own, so that they never overwrite one of the user's.
local view = require("goalctl.view")

local M = {}

local list_id

function M.fill(goal, cwd)
  local items = view.quickfix(goal, cwd)
  if list_id and vim.fn.getqflist({ id = list_id }).id ~= 0 then
    vim.fn.setqflist({}, "r", { id = list_id, items = items })
  elseif #items > 0 then
    vim.fn.setqflist({}, " ", { nr = "$", title = "Goal", items = items })
    list_id = vim.fn.getqflist({ id = 0 }).id
  end
end

--- Returns whether there was a list to open.
function M.open()
  local number = list_id and vim.fn.getqflist({ id = list_id, nr = 0 }).nr or 0
  if number > 0 then
    vim.cmd(("silent %dchistory | copen"):format(number))
  end
  return number > 0
end

return M
