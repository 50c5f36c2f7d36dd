-- Pi's dialogs, asked through vim.ui one at a time.
local view = require("goalctl.view")

local M = {}

--- The first is the one on the screen.
local queue = {}

local function prompt_for(dialog, answer)
  local prompt = view.line(dialog.title .. " " .. (dialog.message or ""), 100000)
  local function reply(value)
    answer(value and { value = value } or { cancelled = true })
  end
  if dialog.method == "confirm" then
    vim.ui.select({ "No", "Yes" }, { prompt = prompt }, function(choice)
      answer({ confirmed = choice == "Yes" })
    end)
  elseif dialog.method == "select" then
    vim.ui.select(dialog.options, { prompt = prompt }, reply)
  else
    vim.ui.input({ prompt = prompt, default = dialog.prefill }, reply)
  end
end

local show_next

--- Returns whether it was still open.
local function finish(entry)
  local position = vim.iter(ipairs(queue)):find(function(_, each)
    return each == entry
  end)
  if position then
    table.remove(queue, position)
    vim.schedule(show_next)
  end
  return position ~= nil
end

function show_next()
  local entry = queue[1]
  if not entry or entry.is_shown then
    return
  end
  local before = vim.api.nvim_get_current_win()
  entry.is_shown, entry.is_blocking = true, true
  local ok, failure = pcall(prompt_for, entry.dialog, function(result)
    -- A picker that closes because Neovim quits has not been answered.
    if finish(entry) and vim.v.exiting == vim.NIL then
      entry.answer(result)
    end
  end)
  entry.is_blocking = false
  if entry.has_left_text then
    vim.cmd.mode()
  end
  local window = vim.api.nvim_get_current_win()
  entry.window = window ~= before and window or nil
  if not ok and finish(entry) then
    -- Ctrl-C at Neovim's own prompt is an error too.
    entry.answer({ cancelled = true })
    vim.notify(tostring(failure), vim.log.levels.WARN)
  end
end

--- vim.ui has no way to take a prompt down. Neovim's own ends on Escape, and a plugin's with its window.
local function take_down(entry)
  if entry.is_blocking then
    vim.api.nvim_input("<Esc>")
    entry.has_left_text = true
  elseif entry.window then
    pcall(vim.api.nvim_win_close, entry.window, true)
  end
end

--- Returns the way to withdraw it.
function M.ask(dialog, answer)
  local entry = { dialog = dialog, answer = answer }
  table.insert(queue, entry)
  vim.schedule(show_next)
  return function()
    if finish(entry) and entry.is_shown then
      take_down(entry)
    end
  end
end

return M
