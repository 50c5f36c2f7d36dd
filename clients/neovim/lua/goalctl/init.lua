local rpc = require("goalctl.rpc")
local view = require("goalctl.view")
local work = require("goalctl.work")

local M = {}

local connection, goal, cwd, quickfix_id

local function say(text, level)
  vim.notify(text, level or vim.log.levels.INFO, { title = "Goal" })
end

--- The goal keeps a list of its own, so that it never overwrites one of the user's.
local function fill_quickfix()
  local items = view.quickfix(goal, cwd)
  if quickfix_id and vim.fn.getqflist({ id = quickfix_id }).id ~= 0 then
    vim.fn.setqflist({}, "r", { id = quickfix_id, items = items })
  elseif #items > 0 then
    vim.fn.setqflist({}, " ", { nr = "$", title = "Goal", items = items })
    quickfix_id = vim.fn.getqflist({ id = 0 }).id
  end
end

local function show(latest)
  local before = goal
  goal = latest
  if not vim.deep_equal(before and before.verdict, goal and goal.verdict) then
    fill_quickfix()
  end
  if before and before.status == "active" and goal and goal.reason then
    say(("Goal %s: %s"):format(goal.status, view.line(goal.reason.message, 1000)))
  end
  vim.cmd.redrawstatus({ bang = true })
end

local function on_notification(method, params)
  if method == "goal/updated" or method == "session/changed" then
    cwd = params.session and params.session.cwd or cwd
    show(params.goal)
  elseif method == "goal/progress" and goal then
    show(vim.tbl_extend("force", goal, { usage = params.usage }))
  elseif method == "subagent:complete" then
    local worker = params.worker
    say(view.line(("%s %s: %s"):format(worker.role, worker.state, worker.error or worker.output or "")))
  end
end

local function on_dialog(dialog, answer)
  local prompt = view.line(dialog.title .. " " .. (dialog.message or ""), 100000)
  if dialog.method == "confirm" then
    vim.ui.select({ "No", "Yes" }, { prompt = prompt }, function(choice)
      answer({ confirmed = choice == "Yes" })
    end)
    return
  end
  local function reply(value)
    answer(value and { value = value } or { cancelled = true })
  end
  if dialog.method == "select" then
    vim.ui.select(dialog.options, { prompt = prompt }, reply)
  else
    vim.ui.input({ prompt = prompt, default = dialog.prefill }, reply)
  end
end

local function call(method, params, on_result)
  connection.request(method, params, function(failure, result)
    if failure then
      say(view.line(failure.message, 1000), vim.log.levels.ERROR)
    elseif on_result then
      on_result(result)
    end
  end)
end

function M.detach()
  if connection then
    connection.close()
  end
  connection, goal = nil, nil
  vim.cmd.redrawstatus({ bang = true })
end

--- Attaches to `socket`, or to the Pi of the current folder. Returns whether that worked.
function M.attach(socket)
  M.detach()
  local sockets = socket and { socket } or rpc.find(vim.fn.getcwd())
  if #sockets > 1 then
    say("Several Pis run here. Choose one with :Goal attach\n" .. table.concat(sockets, "\n"), vim.log.levels.WARN)
    return false
  end
  local handlers = { notification = on_notification, dialog = vim.schedule_wrap(on_dialog), closed = M.detach }
  connection = sockets[1] and rpc.connect(sockets[1], handlers)
  if not connection then
    say("No Pi with a goal socket runs here. Start one with `pi --goal-socket`.", vim.log.levels.WARN)
    return false
  end
  call("initialize", {}, function(result)
    cwd = result.session.cwd
    call("goal/get", {}, function(current)
      show(current.goal)
    end)
  end)
  return true
end

--- For a statusline: %{v:lua.require'goalctl'.statusline()}
function M.statusline()
  return goal and view.summary(goal) or ""
end

local function plain_call(method)
  return function()
    call(method, { goalId = goal and goal.id })
  end
end

local SUBCOMMANDS = {
  status = function()
    call("goal/get", {}, function(result)
      say(result.goal and view.details(result.goal) or "No goal.")
    end)
  end,
  start = function(text)
    call("goal/create", { objective = text })
  end,
  edit = function(text)
    call("goal/update", { objective = text, goalId = goal and goal.id })
  end,
  steer = function(text)
    call("goal/steer", { message = text, goalId = goal and goal.id })
  end,
  resume = function(text)
    call("goal/resume", { message = text ~= "" and text or nil, goalId = goal and goal.id })
  end,
  pause = plain_call("goal/pause"),
  complete = plain_call("goal/complete"),
  clear = plain_call("goal/clear"),
  skip = plain_call("goal/skip"),
  workers = function()
    call("worker/status", {}, function(result)
      local lines = vim.tbl_map(function(worker)
        return view.line(("%s %s %s"):format(worker.role, worker.state, worker.currentTool or ""))
      end, result.workers)
      say(#lines > 0 and table.concat(lines, "\n") or "No workers.")
    end)
  end,
  quickfix = function()
    call("goal/get", {}, function(result)
      goal = result.goal
      fill_quickfix()
      local number = quickfix_id and vim.fn.getqflist({ id = quickfix_id, nr = 0 }).nr or 0
      if number == 0 then
        return say("Nothing is unmet.")
      end
      vim.cmd(("silent %dchistory | copen"):format(number))
    end)
  end,
}

local function current()
  return goal
end

SUBCOMMANDS = vim.tbl_extend("error", SUBCOMMANDS, work(call, say, current))

local TAKES_TEXT = { "start", "edit", "steer", "resume", "attach", "diff", "rollback", "reopen", "accept" }

local function names()
  local all = vim.list_extend({ "attach", "detach" }, vim.tbl_keys(SUBCOMMANDS))
  table.sort(all)
  return all
end

function M.complete(lead)
  return vim.tbl_filter(function(name)
    return vim.startswith(name, lead)
  end, names())
end

function M.command(args)
  local name, text = args:match("^%s*(%S*)%s*(.-)%s*$")
  name = name == "" and "status" or name
  if not vim.list_contains(names(), name) or (text ~= "" and not vim.list_contains(TAKES_TEXT, name)) then
    say("Usage: :Goal " .. table.concat(names(), "|"), vim.log.levels.ERROR)
  elseif (name == "start" or name == "edit") and (" " .. text):match("%s%-%-%a") then
    say("This takes only an objective. For checks and limits, use goalctl create or update.", vim.log.levels.ERROR)
  elseif name == "attach" then
    M.attach(text ~= "" and text or nil)
  elseif name == "detach" then
    M.detach()
  elseif connection or M.attach() then
    SUBCOMMANDS[name](text)
  end
end

return M
