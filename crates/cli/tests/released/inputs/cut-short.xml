<cib>
  <configuration>
