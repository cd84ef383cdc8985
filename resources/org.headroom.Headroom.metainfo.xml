<?xml version="1.0" encoding="UTF-8"?>
<component type="desktop-application">
  <id>org.headroom.Headroom</id>
  <name>Headroom</name>
  <summary>Capacity planning from recorded traces</summary>
  <metadata_license>CC0-1.0</metadata_license>
  <project_license>GPL-3.0-or-later</project_license>
  <description>
    <p>
      Headroom turns request traces, load series, telemetry and job logs into numbers that a capacity planner can
      defend. It works offline, and keeps traces, scenarios and results in one project file. It works out:
    </p>
    <ul>
      <li>How many servers meet a set of latency objectives</li>
      <li>How many must be on through the day, and the energy that this saves</li>
      <li>How much capacity is left on the servers that you own</li>
      <li>What the spare capacity could earn</li>
      <li>What to buy, by when and for how much</li>
    </ul>
  </description>
  <launchable type="desktop-id">headroom.desktop</launchable>
  <provides>
    <binary>headroom</binary>
    <binary>headroom-cli</binary>
    <mediatype>application/x-headroom-project</mediatype>
  </provides>
  <content_rating type="oars-1.1"/>
</component>
