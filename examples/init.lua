vim.opt.runtimepath:append(vim.env.PI_GOALCTL_CHECKOUT .. "/clients/neovim")
vim.o.statusline = "%f %= %{v:lua.require'goalctl'.statusline()}"
