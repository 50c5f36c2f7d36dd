vim.api.nvim_create_user_command("Goal", function(command)
  require("goalctl").command(command.args)
end, {
  nargs = "*",
  desc = "Show or steer the goal of the Pi that runs in this folder",
  complete = function(lead, line)
    if line:match("^%s*%S+%s+image%s") then
      return vim.fn.getcompletion(lead, "file")
    end
    return line:match("^%s*%S+%s+%S*$") and require("goalctl").complete(lead) or {}
  end,
})
