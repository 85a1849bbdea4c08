easel_module(plugin
  SOURCES binder.cpp builtins.cpp calls.cpp display_settings.cpp doubts.cpp draws.cpp expression.cpp formats.cpp
          launch.cpp measures.cpp overrides.cpp param.cpp plan.cpp rate.cpp scope.cpp settings.cpp signature.cpp
          special.cpp state.cpp toml_table.cpp
  USES core
  LINKS tomlplusplus::tomlplusplus)
