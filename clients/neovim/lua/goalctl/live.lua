-- The live log: a buffer that follows what the agents and checks do.
local view = require("goalctl.view")

local M = {}

local MOST_LINES = 5000

local buffer
--- The latest item that is shown.
local last
--- Items that come while the earlier ones are fetched.
local held

local function is_open()
  return buffer ~= nil and vim.api.nvim_buf_is_loaded(buffer)
end

--- With `continues`, the first of `lines` goes at the end of the last line.
local function append(lines, continues)
  local count = vim.api.nvim_buf_line_count(buffer)
  local following = vim.tbl_filter(function(window)
    return vim.api.nvim_win_get_cursor(window)[1] == count
  end, vim.fn.win_findbuf(buffer))
  if continues then
    lines[1] = vim.api.nvim_buf_get_lines(buffer, -2, -1, false)[1] .. lines[1]
  end
  vim.bo[buffer].modifiable = true
  vim.api.nvim_buf_set_lines(buffer, (continues or not last) and count - 1 or count, -1, false, lines)
  local excess = vim.api.nvim_buf_line_count(buffer) - MOST_LINES
  if excess > 0 then
    vim.api.nvim_buf_set_lines(buffer, 0, excess, false, {})
  end
  vim.bo[buffer].modifiable = false
  for _, window in ipairs(following) do
    vim.api.nvim_win_set_cursor(window, { vim.api.nvim_buf_line_count(buffer), 0 })
  end
end

function M.add(item)
  if held then
    return table.insert(held, item)
  end
  local is_same_goal = last ~= nil and last.goalId == item.goalId
  if not is_open() or (is_same_goal and item.index <= last.index) then
    return
  end
  local continues = is_same_goal and last.id == item.id and last.kind == item.kind
  local lines = view.activity(item, continues)
  if #lines > 0 then
    append(lines, continues)
    last = item
  end
end

--- Fills an open log with what has happened, and has this connection report what follows.
---@param request fun(method: string, params: table, callback: fun(failure: table?, result: table?)?)
function M.follow(request)
  if not is_open() then
    return
  end
  held = held or {}
  request("initialize", { activity = true })
  -- With no goal there is no log yet.
  request("goal/log", { limit = 2000 }, function(_, result)
    local items = vim.list_extend(result and result.items or {}, held or {})
    held = nil
    for _, item in ipairs(items) do
      M.add(item)
    end
  end)
end

function M.open(request)
  if is_open() then
    return vim.fn.win_gotoid(vim.fn.win_findbuf(buffer)[1])
  end
  view.open({}, "goallog")
  buffer, last = vim.api.nvim_get_current_buf(), nil
  vim.bo.undolevels = -1
  vim.api.nvim_create_autocmd("BufWipeout", {
    buffer = buffer,
    callback = function()
      request("initialize", { activity = false })
    end,
  })
  M.follow(request)
end

return M
