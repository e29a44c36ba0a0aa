export type ChartLink = object;

export function createChartLink(): ChartLink {
  return {};
}
