require("codecompanion").setup({
  interactions = { chat = { adapter = "pi" } },
  adapters = {
    acp = {
      pi = function()
        return {
          name = "pi",
          formatted_name = "Pi",
          type = "acp",
          roles = { llm = "assistant", user = "user" },
          opts = { vision = true },
          commands = { default = { "goalctl", "acp" } },
          defaults = { mcpServers = {}, timeout = 20000 },
          parameters = { protocolVersion = 1, clientCapabilities = vim.empty_dict() },
          handlers = { form_messages = require("codecompanion.adapters.acp.helpers").form_messages },
        }
      end,
    },
  },
})
