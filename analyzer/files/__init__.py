"""What users save and load: rules as TOML, and charts as CSV or XLSX."""
