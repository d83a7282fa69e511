AllCops:
  NewCops: enable
  SuggestExtensions: false
  TargetRubyVersion: 2.7

# The runner shares a process with the submission. It must survive anything that is thrown, reach
# the real streams after $stdout is replaced, and load no library, not even English.
Lint/RescueException:
  Enabled: false
Style/GlobalStdStream:
  Enabled: false
Style/SpecialGlobalVars:
  EnforcedStyle: use_builtin_english_names
Style/GlobalVars:
  AllowedVariables: [$caddie_bare]
# A submission's flags can change $;, which a split without an argument would use.
Style/RedundantArgument:
  Enabled: false

# The runner is one module, so that it adds one name to the submission's world.
Metrics/ModuleLength:
  Max: 200
Metrics/AbcSize:
  Max: 35
