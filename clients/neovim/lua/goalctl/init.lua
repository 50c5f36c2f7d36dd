local dialogs = require("goalctl.dialogs")
local discovery = require("goalctl.discovery")
local images = require("goalctl.images")
local live = require("goalctl.live")
local quickfix = require("goalctl.quickfix")
local rpc = require("goalctl.rpc")
local view = require("goalctl.view")
local work = require("goalctl.work")

local M = {}

local connection, goal, cwd

local function say(text, level)
  vim.notify(text, level or vim.log.levels.INFO, { title = "Goal" })
end

local function show(latest)
  local before = goal
  goal = latest
  if not vim.deep_equal(before and before.verdict, goal and goal.verdict) then
    quickfix.fill(goal, cwd)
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
  elseif method == "goal/activity" then
    live.add(params)
  elseif method == "subagent:complete" then
    local worker = params.worker
    say(view.line(("%s %s: %s"):format(worker.role, worker.state, worker.error or worker.output or "")))
  end
end

local function request(method, params, callback)
  if connection then
    connection.request(method, params, callback)
  end
end

local function call(method, params, on_result)
  request(method, params, function(failure, result)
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
  local sockets = socket and { socket } or discovery.find(vim.fn.getcwd())
  if #sockets > 1 then
    say("Several Pis run here. Choose one with :Goal attach\n" .. table.concat(sockets, "\n"), vim.log.levels.WARN)
    return false
  end
  local handlers = { notification = on_notification, dialog = dialogs.ask, closed = M.detach }
  connection = sockets[1] and rpc.connect(sockets[1], handlers)
  if not connection then
    say("No Pi with a goal socket runs here. Use :Goal background, or `pi --goal-socket`.", vim.log.levels.WARN)
    return false
  end
  call("initialize", {}, function(result)
    cwd = result.session.cwd
    call("goal/get", {}, function(current)
      show(current.goal)
    end)
  end)
  live.follow(request)
  return true
end

--- Attaches to the current folder's background Pi, and starts it if there is none. It outlives Neovim.
---@param options string[]? those of `goalctl serve`, such as { "--model", "provider/id" }
function M.background(options)
  discovery.background(options or {}, function(failure, socket)
    if failure then
      say(view.line(failure, 1000), vim.log.levels.ERROR)
    elseif M.attach(socket) then
      say("Attached to the background Pi.")
    end
  end)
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
    call("goal/create", { objective = text, images = images.waiting() }, images.clear)
  end,
  edit = function(text)
    call("goal/update", { objective = text, goalId = goal and goal.id })
  end,
  steer = function(text)
    call("goal/steer", { message = text, images = images.waiting(), goalId = goal and goal.id }, images.clear)
  end,
  enqueue = function(text)
    local task = { id = "task-" .. vim.fn.sha256(text):sub(1, 6), title = text }
    call("goal/enqueue", { tasks = { task }, goalId = goal and goal.id }, function()
      say("Added " .. task.id .. ".")
    end)
  end,
  watch = function()
    live.open(request)
  end,
  resume = function(text)
    call("goal/resume", { message = text ~= "" and text or nil, goalId = goal and goal.id })
  end,
  pause = plain_call("goal/pause"),
  complete = plain_call("goal/complete"),
  clear = plain_call("goal/clear"),
  skip = function(text)
    call("goal/skip", { taskId = text ~= "" and text or nil, goalId = goal and goal.id })
  end,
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
      quickfix.fill(goal, cwd)
      if not quickfix.open() then
        say("Nothing is unmet.")
      end
    end)
  end,
}

local function current()
  return goal
end

SUBCOMMANDS = vim.tbl_extend("error", SUBCOMMANDS, work(call, say, current))

--- These need no connection.
local LOCAL_SUBCOMMANDS = {
  attach = function(text)
    M.attach(text ~= "" and text or nil)
  end,
  background = function(text)
    M.background(vim.split(text, "%s+", { trimempty = true }))
  end,
  detach = M.detach,
  image = function(text)
    if text == "" then
      images.clear()
      return say("No image goes with the next message.")
    end
    local failure = images.add(vim.fs.normalize(text, { expand_env = false }))
    say(view.line(failure or "It goes with the next :Goal start or :Goal steer."), failure and vim.log.levels.ERROR)
  end,
}

local TAKES_TEXT = vim.split("accept attach background diff edit enqueue image reopen resume rollback skip start steer", " ")

local function names()
  local all = vim.list_extend(vim.tbl_keys(LOCAL_SUBCOMMANDS), vim.tbl_keys(SUBCOMMANDS))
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
  elseif LOCAL_SUBCOMMANDS[name] then
    LOCAL_SUBCOMMANDS[name](text)
  elseif connection or M.attach() then
    SUBCOMMANDS[name](text)
  end
end

return M
