from .sections import write_trend_report as write_trend_report
