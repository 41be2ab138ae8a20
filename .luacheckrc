std = "lua54"
read_globals = { "golly" }
-- Their job is to replace parts of the standard library.
files["src/script/lua"] = { ignore = { "11[123]", "12[12]", "14[23]" } }
