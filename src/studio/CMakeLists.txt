easel_module(studio
  SOURCES controls_tab.cpp events.cpp file_buttons.cpp file_chooser.cpp gallery_tab.cpp inspect_tab.cpp
          number_widgets.cpp overlay.cpp panel.cpp param_widgets.cpp picture_feed.cpp placement.cpp plots.cpp pointer.cpp
          problem_card.cpp profile_tab.cpp recording.cpp shortcuts.cpp studio.cpp transport.cpp ui.cpp widget_map.cpp
  USES control record present gui
  LINKS glfw)
